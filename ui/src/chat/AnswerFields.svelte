<script lang="ts">
  import type { AnswerKind, SuppliedAnswer } from '../api/types';
  import { t } from '../app';
  import { Field, Input, TextArea } from '../kit';
  import { answerWords } from './answers';

  let { kind, answer = $bindable() }: { kind: AnswerKind; answer: SuppliedAnswer } = $props();
</script>

<Field label={answerWords(kind).hint}>
  <TextArea
    mono
    rows={12}
    style={kind === 'rows' ? 'white-space: pre' : undefined}
    bind:value={answer.text}
    data-testid="answer-text"
  />
</Field>
{#if answer.status !== null}
  <label class="row muted">
    {t('HTTP 状态码', 'HTTP status')}
    <Input
      mono
      inputmode="numeric"
      maxlength={3}
      style="width: 64px"
      bind:value={() => String(answer.status || ''), (text) => (answer.status = Math.abs(parseInt(text)) || 0)}
    />
  </label>
{/if}
