<script lang="ts">
  import { untrack } from 'svelte';
  import { setInstructions } from '../api/settings';
  import type { Instructions } from '../api/types';
  import { t } from '../app';
  import { Button, Dialog, Field, TextArea } from '../kit';

  const { initial, close }: { initial: Instructions; close: () => void } = $props();
  let routing = $state(untrack(() => initial.routing ?? ''));
  let extraction = $state(untrack(() => initial.extraction ?? ''));

  async function save() {
    await setInstructions({ routing: routing || null, extraction: extraction || null });
    close();
  }
</script>

<Dialog title={t('线上使用的指令', 'The instructions that your server sends')} onclose={() => close()}>
  <p class="muted">
    {t(
      '这两段指令写在 Java 库里。从 AI_CHAT_MSG 里把它们粘贴过来，请求就和线上一致；留空则用 Mode Studio 自己的措辞。',
      'These two are built into the library. Paste them from AI_CHAT_MSG, and the requests match production. An empty one keeps Mode Studio’s wording.',
    )}
  </p>
  <Field label={t('选择路由（在路由列表之前）', 'Routing, before the list of routes')}>
    <TextArea name="routing" rows={5} bind:value={routing} />
  </Field>
  <Field label={t('提取参数（在参数列表之前）', 'Extraction, before the list of parameters')}>
    <TextArea name="extraction" rows={5} bind:value={extraction} />
  </Field>
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" data-testid="save-instructions" onclick={save}>{t('保存', 'Save')}</Button>
  {/snippet}
</Dialog>
