<script lang="ts">
  import { untrack } from 'svelte';
  import type { AnswerForm } from '../api/types';
  import { t } from '../app';
  import { chat } from '../chat';
  import AnswerFields from '../chat/AnswerFields.svelte';
  import { answerWords } from '../chat/answers';
  import SubmitDialog from '../chat/SubmitDialog.svelte';
  import { Checkbox, Field, Input } from '../kit';

  interface Props {
    event: number;
    form?: AnswerForm;
    parameter?: { name: string; value: string };
    close: () => void;
  }

  const { event, form, parameter, close }: Props = $props();
  let answer = $state(untrack(() => ({ text: form?.text ?? '', status: form?.status ?? null })));
  let { name, value } = $state(untrack(() => parameter ?? { name: '', value: '' }));
  let live = $state(false);
  let pauses = $state(chat.paused);

  const title = $derived.by(() => {
    if (form) return `${answerWords(form.kind).edit} · ${form.name}`;
    if (!parameter?.name) return t('设置参数', 'Set a parameter');
    return t(`修改参数 ${parameter.name}`, `Change the parameter ${parameter.name}`);
  });
  const run = () =>
    chat.fork(event, form ? { kind: 'answer', ...answer } : { kind: 'parameter', name, value }, { live, pauses });
</script>

<SubmitDialog
  {title}
  width={form ? 680 : 480}
  submissions={[{ id: 'apply', label: t('应用并继续', 'Apply and go on'), run }]}
  {close}
>
  {#if form}
    <AnswerFields kind={form.kind} bind:answer />
  {:else}
    {#if !parameter?.name}<Field label={t('名称', 'Name')}><Input mono bind:value={name} /></Field>{/if}
    <Field
      label={t('值，从这里起到本轮结束', 'Its value, from here to the end of the turn')}
      hint={t('工具调用的参数只改这一次调用。', 'An argument of a tool call changes for that call alone.')}
    >
      <Input bind:value data-testid="parameter-value" />
    </Field>
  {/if}
  <Checkbox bind:checked={pauses}>{t('应用后暂停', 'Pause afterwards')}</Checkbox>
  <Checkbox bind:checked={live}>
    {t('后续调用使用已连接的模型和已允许的接口', 'Go on with the connected model and allowed endpoints')}
  </Checkbox>
  <p class="muted">
    {t('之前的调用只回放，不再发出。', 'Earlier calls are replayed, not repeated.')}
    {#if !chat.busy}{t('原来的运行记录保持不变。', 'The original run stays whole.')}{/if}
  </p>
</SubmitDialog>
