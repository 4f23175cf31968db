<script lang="ts">
  import { List } from 'lucide';
  import { onMount, untrack } from 'svelte';
  import { listModels, previewConnection, removeConnection, saveConnection, testConnection } from '../api/settings';
  import type { Connection, ConnectionDraft, ConnectionPreview, ConnectionRow, PresetRow } from '../api/types';
  import { describe, latest, say, t } from '../app';
  import { Button, Field, Input, Select } from '../kit';
  import ConnectionOptions from './ConnectionOptions.svelte';
  import FormFrame from './FormFrame.svelte';
  import ModelList from './ModelList.svelte';
  import { whereItIs } from './places';
  import type { Task } from './task.svelte';
  import { confirmed, type Unsaved } from './unsaved';

  interface Props {
    row?: ConnectionRow;
    presets: PresetRow[];
    task: Task;
    unsaved: Unsaved;
    /** With the saved name, or null after a removal. */
    onchanged: (name: string | null) => Promise<unknown>;
  }

  const { row, presets, task, unsaved, onchanged }: Props = $props();
  const original = untrack(() => row?.saved);
  const blank = { url: '', model: '', prices: null, maxTokens: null, idleTimeoutMs: null, extraBody: '' };
  let connection = $state<Connection>(
    structuredClone(original?.connection) ?? { ...blank, preset: untrack(() => presets[0]?.id ?? '') },
  );
  let name = $state(original?.name ?? '');
  let key = $state('');
  let models = $state<string[]>([]);
  let preview = $state<ConnectionPreview | null>(null);
  let addressProblem = $state<string | null>(null);
  let typingAddress = $state(false);

  const preset = $derived(presets.find(({ id }) => id === connection.preset));
  const draft = (): ConnectionDraft => ({
    replaces: original?.name ?? null,
    saved: { name, connection },
    key: key || null,
  });
  onMount(() => unsaved.watch(draft));

  const refresh = latest(async () => {
    try {
      preview = await previewConnection(draft());
      addressProblem = null;
    } catch (error) {
      preview = null;
      addressProblem = connection.url ? describe(error) : null;
    }
  });
  $effect(() => {
    void [connection.preset, connection.url, connection.model];
    untrack(() => void refresh());
  });

  const keyHint = $derived.by(() => {
    if (preview?.unencrypted && (key || preview.key)) {
      return t('该地址不是 https，密钥将以明文传输', 'This address is not https, so the key travels unencrypted');
    }
    if (preview?.key && !key) return whereItIs(preview.key);
    const variable = preview?.keyVariable ?? 'MODE_STUDIO_API_KEY';
    return t(
      `存入系统钥匙串，不写入任何文件。也可以设置 ${variable}`,
      `Goes to the system keychain, never to a file. Or set ${variable}`,
    );
  });

  async function fetchModels() {
    tested = null;
    models = await listModels(draft());
    if (models.length === 1 && !connection.model) connection.model = models[0] ?? '';
    return t(`找到 ${models.length} 个模型`, `Models found: ${models.length}`);
  }

  /** What the last test was of. Its verdict says nothing about another key, address or model. */
  let tested: string | null = null;
  const testable = $derived(JSON.stringify([connection, key]));
  $effect(() => {
    if (testable === tested || tested === null) return;
    tested = null;
    task.clear();
  });

  async function test() {
    tested = testable;
    const { milliseconds, reply } = await testConnection(draft());
    const said = reply.trim().slice(0, 80);
    return t(`连接成功，用时 ${milliseconds} 毫秒：“${said}”`, `Connected in ${milliseconds} ms: "${said}"`);
  }

  async function save() {
    return onchanged(await saveConnection(draft()));
  }

  async function remove(saved: string) {
    const title = t(`删除 ${saved}？`, `Remove ${saved}?`);
    if (!(await confirmed(title, t('它的密钥也会一并删除。', 'Its key is removed too.'), t('删除', 'Remove')))) return;
    await removeConnection(saved);
    await onchanged(null);
  }
</script>

<FormFrame {task} onsave={save} onremove={original && (() => remove(original.name))}>
  <div class="pair">
    <Field label={t('服务商', 'Provider')}>
      <Select
        options={presets.map(({ id, label }) => ({ value: id, label: say(label) }))}
        bind:value={connection.preset}
        onchange={() => (models = [])}
        data-testid="connection-preset"
      />
    </Field>
    <Field label={t('名称', 'Name')}>
      <Input
        bind:value={name}
        placeholder={connection.model || t('可不填', 'Optional')}
        data-testid="connection-name"
      />
    </Field>
  </div>
  <Field
    label={t('地址', 'Address')}
    hint={preview ? `POST ${preview.endpoint}` : t('基础地址或完整的接口地址', 'A base, or the full endpoint')}
    error={typingAddress ? null : addressProblem}
  >
    <Input
      mono
      bind:value={connection.url}
      placeholder={preset?.baseUrl || 'https://…/v1'}
      onfocus={() => (typingAddress = true)}
      onblur={() => (typingAddress = false)}
      data-testid="connection-url"
    />
  </Field>
  <Field
    label={preset?.needsKey ? t('API 密钥', 'API key') : t('API 密钥（如果需要）', 'API key, if it needs one')}
    hint={keyHint}
  >
    <Input
      mono
      type="password"
      bind:value={key}
      placeholder={preview?.key ? '••••••••' : ''}
      data-testid="connection-key"
    />
  </Field>
  <div class="model">
    <Field label={t('模型', 'Model')}>
      <Input mono bind:value={connection.model} onenter={() => task.run(save)} data-testid="connection-model" />
    </Field>
    <Button icon={List} onclick={() => task.run(fetchModels)} data-testid="connection-list">
      {t('列出模型', 'List models')}
    </Button>
    <ModelList {models} bind:model={connection.model} />
  </div>
  <ConnectionOptions bind:connection />

  {#snippet buttons()}
    <Button onclick={() => task.run(test)} data-testid="connection-test">{t('测试连接', 'Test the connection')}</Button>
  {/snippet}
</FormFrame>

<style>
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 12px;
  }
  .model {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 6px 8px;
    align-items: end;
  }
</style>
