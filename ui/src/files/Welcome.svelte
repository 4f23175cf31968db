<script lang="ts">
  import { Compass, FileCode, Folder, FolderPlus } from 'lucide';
  import logo from '../../../src-tauri/icons/icon.svg';
  import { readShelf } from '../api/files';
  import { ActionButton, runAction, say, t } from '../app';
  import { Icon, Kbd } from '../kit';
  import { openPath, showExample } from './opening';

  const ways = $derived([
    {
      id: 'workspace.openFile',
      icon: FileCode,
      title: t('打开你的文件', 'Open your file'),
      hint: t('只要一个 XML 文件，不需要服务器或数据库。', 'One XML file is enough, with no server or database.'),
    },
    {
      id: 'workspace.new',
      icon: FolderPlus,
      title: t('新建工作区', 'New workspace'),
      hint: t('选一个文件夹，生成一个能直接运行的最简模式。', 'Pick a folder, and start from a small mode that runs.'),
    },
    {
      id: 'help.tour',
      icon: Compass,
      title: t('功能导览', 'Take the tour'),
      hint: t('跟着一个示例，熟悉各项功能。', 'Go round the window on an example.'),
    },
  ]);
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

    <div class="ways">
      {#each ways as { id, icon, title, hint } (id)}
        <button class="card" data-action={id} onclick={() => runAction(id)}>
          <Icon {icon} size={18} color="var(--accent)" />
          <strong>{title}</strong>
          <span class="muted">{hint}</span>
        </button>
      {/each}
    </div>
    <p class="row note">
      <span class="grow">
        {t(
          '也可以把文件拖到这里。打开文件不会调用任何模型或接口。',
          'Or drop a file here. Opening one calls no model or endpoint.',
        )}
      </span>
      <ActionButton id="workspace.openFolder" label small />
      <ActionButton id="file.new" label small />
    </p>

    {#await readShelf() then { recent, examples }}
      <h2>{t('示例：无需密钥或网络', 'Examples: no key or network needed')}</h2>
      <div class="examples">
        {#each examples as { name, title, blurb } (name)}
          <button class="card" data-example={name} onclick={() => showExample(name)}>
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
    max-width: 740px;
    margin: 0 auto;
    padding: max(6vh, 50vh - 340px) 24px 24px;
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
  .ways {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 10px;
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
  .card {
    display: flex;
    flex-direction: column;
    gap: 2px;
    padding: 11px 14px;
    border: 1px solid var(--border);
    border-radius: 8px;
    background: var(--bg-panel);
  }
  .ways .card {
    padding: 14px;
    border-color: var(--border-strong);
    background: var(--bg-raised);
  }
  .ways strong {
    margin-top: 6px;
    font-size: 14px;
  }
  .card:hover,
  .ways .card:hover {
    border-color: var(--accent);
  }
  .card span {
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
