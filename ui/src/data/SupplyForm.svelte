<script lang="ts">
  import { supplyNeed } from '../api/data';
  import type { NeedKind } from '../api/types';
  import { describe, t } from '../app';
  import { Banner, Button, Field, Input, TextArea, toast } from '../kit';

  const { kind, name }: { kind: Exclude<NeedKind, 'model' | 'action' | 'table'>; name: string } = $props();
  let text = $state('');
  let error = $state<string | null>(null);
  let isWorking = $state(false);

  const words = $derived(
    {
      query: {
        label: t('粘贴这条查询的结果，带上表头', 'Paste the query’s result, with its header'),
        hint: t('无论参数是什么，都返回这些行。', 'These rows are returned whatever the parameters are.'),
      },
      endpoint: {
        label: t('粘贴一份响应', 'Paste a response'),
        hint: t(
          '无论参数是什么，都返回它。要真实调用，请在对话走到这个接口时允许。',
          'It is returned whatever the arguments are. To call the endpoint live instead, allow it when a chat reaches it.',
        ),
      },
      command: {
        label: t('粘贴一份输出', 'Paste an output'),
        hint: t('无论参数是什么，都返回它。', 'It is returned whatever the arguments are.'),
      },
      parameter: {
        label: t('值', 'Value'),
        hint: t('保存在 studio.toml 里，随每条消息发送。', 'Kept in studio.toml, and sent with every message.'),
      },
    }[kind],
  );

  async function attempt(work: () => Promise<unknown>) {
    if (isWorking) return;
    [isWorking, error] = [true, null];
    await work().catch((cause: unknown) => (error = describe(cause)));
    isWorking = false;
  }

  async function save() {
    if (!text.trim()) return;
    await supplyNeed(kind, name, text);
    text = '';
    toast(t(`已保存 ${name}`, `Saved ${name}`), { tone: 'success' });
  }
</script>

<div class="form">
  <Field label={words.label} hint={words.hint}>
    {#if kind === 'parameter'}
      <Input mono bind:value={text} data-testid="supply-text" onenter={() => attempt(save)} />
    {:else}
      <TextArea mono rows={14} style="white-space: pre" bind:value={text} data-testid="supply-text" />
    {/if}
  </Field>
  {#if error}<Banner tone="danger" data-testid="supply-error">{error}</Banner>{/if}
  <div class="row">
    <Button
      variant="primary"
      disabled={isWorking || !text.trim()}
      data-testid="supply-save"
      onclick={() => attempt(save)}
    >
      {t('保存', 'Save')}
    </Button>
  </div>
</div>

<style>
  .form {
    display: grid;
    gap: 10px;
    max-width: 760px;
    padding: 2px 16px 16px;
  }
</style>
