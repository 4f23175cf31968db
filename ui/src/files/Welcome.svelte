<script lang="ts">
  import { FileCode, Folder } from 'lucide';
  import logo from '../../../src-tauri/icons/icon.svg';
  import { readShelf } from '../api/files';
  import { ActionButton, say, t } from '../app';
  import { Icon, Kbd } from '../kit';
  import { openPath, showExample } from './opening';
</script>

<div class="scroll" data-testid="welcome">
  <main>
    <header>
      <img src={logo} alt="" width="52" height="52" />
      <div>
        <h1>Mode Studio</h1>
        <p class="muted">{t('编写、调试和测试 AI Mode XML。', 'Write, debug and test AI Mode XML.')}</p>
      </div>
    </header>

    <div class="row start">
      <ActionButton id="workspace.openFile" label variant="primary" />
      <ActionButton id="workspace.openFolder" label variant="default" />
      <ActionButton id="file.new" label variant="default" />
    </div>
    <p class="note">
      {t(
        '也可以把文件拖到这里。打开文件不会运行或请求任何东西。',
        'Or drop one here. Opening a file runs nothing and fetches nothing.',
      )}
    </p>

    {#await readShelf() then { recent, examples }}
      <h2>{t('示例：无需密钥或网络', 'Examples: no key or network needed')}</h2>
      <div class="examples">
        {#each examples as { name, title, blurb } (name)}
          <button data-example={name} onclick={() => showExample(name)}>
            <strong>{say(title)}</strong>
            <span class="muted">{say(blurb)}</span>
          </button>
        {/each}
      </div>
      {#if recent.length > 0}
        <h2>{t('最近打开', 'Recent')}</h2>
        {#each recent.slice(0, 6) as { name, path, folder } (path)}
          <button class="row recent" data-recent={name} onclick={() => openPath(path)}>
            <Icon icon={folder ? Folder : FileCode} color="var(--text-faint)" />
            <span>{name}</span>
            <span class="grow ellipsis note">{path}</span>
          </button>
        {/each}
      {/if}
    {/await}

    <p class="note hint"><Kbd keys="Mod-Shift-p" /> {t('列出所有命令', 'lists every command')}</p>
  </main>
</div>

<style>
  .scroll {
    background: var(--bg);
  }
  main {
    max-width: 680px;
    margin: 0 auto;
    padding: 9vh 24px 24px;
  }
  header {
    display: flex;
    align-items: center;
    gap: 14px;
  }
  h1,
  p {
    margin: 0;
  }
  h1 {
    font-size: 21px;
    font-weight: 600;
    line-height: 1.3;
  }
  h2 {
    margin: 30px 0 8px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 600;
  }
  .start {
    gap: 8px;
    margin: 26px 0 8px;
  }
  .note {
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
  .examples {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }
  .examples button {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 11px 14px;
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--bg-panel);
  }
  .examples button:hover {
    border-color: var(--accent);
  }
  .examples span {
    font-size: var(--text-sm);
  }
  strong {
    font-weight: 600;
  }
  .recent {
    gap: 8px;
    width: 100%;
    height: 28px;
    padding: 0 8px;
    border-radius: var(--radius);
    white-space: nowrap;
  }
  .recent:hover {
    background: var(--bg-hover);
  }
  .hint {
    margin-top: 30px;
  }
</style>
