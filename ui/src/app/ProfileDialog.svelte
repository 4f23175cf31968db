<script lang="ts">
  import type { ProfileId } from '../api/types';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { t } from './appearance.svelte';
  import { describeProfiles } from './profiles';

  const { close }: { close: (profile?: ProfileId) => void } = $props();
</script>

<Dialog title={t('选择运行方式', 'Which profile applies?')} onclose={close} width={500} data-testid="profile-dialog">
  <p class="muted">
    {t(
      '同一个文件，Java 库和它的手册会生成不同的提示词。你的选择保存在 studio.toml 中，可随时在工具栏更改。',
      'The Java library and its manual build different prompts from the same file. Your answer is kept in studio.toml, and the toolbar can change it.',
    )}
  </p>
  {#each describeProfiles() as { id, title, summary } (id)}
    <button class="choice" data-profile={id} onclick={() => close(id)}>
      <strong>{title}</strong>
      <span class="muted">{summary}</span>
    </button>
  {/each}
  {#snippet footer()}<Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>{/snippet}
</Dialog>

<style>
  .choice {
    display: flex;
    flex-direction: column;
    padding: 10px 12px;
    border: 1px solid var(--border-strong);
    border-radius: 7px;
  }
  .choice:hover {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  strong {
    font-weight: 600;
  }
</style>
