<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { removeEnvironment, saveEnvironment, testDatabase } from '../api/settings';
  import type { EnvironmentDraft, EnvironmentRow } from '../api/types';
  import { t } from '../app';
  import { Banner, Button, Checkbox, Field, Input } from '../kit';
  import { connectedTo, draftOf } from './database';
  import DatabaseFields from './DatabaseFields.svelte';
  import FormFrame from './FormFrame.svelte';
  import PairsEditor, { type Pair } from './PairsEditor.svelte';
  import { whereItIs } from './places';
  import type { Task } from './task.svelte';
  import { confirmed, type Unsaved } from './unsaved';

  interface Props {
    row?: EnvironmentRow;
    task: Task;
    unsaved: Unsaved;
    /** With the saved name, or null after a removal. */
    onchanged: (name: string | null) => Promise<unknown>;
  }

  const { row, task, unsaved, onchanged }: Props = $props();
  const original = untrack(() => row);
  let name = $state(original?.name ?? '');
  let hostBase = $state(original?.hostBase ?? '');
  let database = $state(draftOf(original?.database));
  const hasDatabase = $derived(database.url.trim() !== '');
  let params = $state<Pair[]>(original?.params.map(([name, value]) => ({ name, value })) ?? []);
  let secrets = $state<Pair[]>(
    original?.secrets.map(([name, place]) => ({
      name,
      value: '',
      placeholder: place ? whereItIs(place) : t('需要重新填写', 'Enter it again'),
    })) ?? [],
  );

  const tuples = (pairs: Pair[]) => pairs.map(({ name, value }): [string, string] => [name, value]);
  const draft = (): EnvironmentDraft => ({
    replaces: original?.name ?? null,
    name,
    hostBase,
    params: tuples(params),
    secrets: tuples(secrets),
    database: hasDatabase ? { ...database } : null,
  });
  onMount(() => unsaved.watch(draft));

  async function save() {
    return onchanged(await saveEnvironment(draft()));
  }

  async function remove(saved: string) {
    const message = t(
      '它将从 studio.toml 中删除，其敏感请求头和数据库密码也一并删除。',
      'It leaves studio.toml, and its secret headers and its database’s password are removed.',
    );
    if (!(await confirmed(t(`删除 ${saved}？`, `Remove ${saved}?`), message, t('删除', 'Remove')))) return;
    await removeEnvironment(saved);
    await onchanged(null);
  }
</script>

<FormFrame {task} onsave={save} onremove={original && (() => remove(original.name))}>
  {#if original?.secretsWereFor}
    <Banner tone="warning" data-testid="environment-moved">
      {t(
        `敏感请求头是为 ${original.secretsWereFor} 填写的，而 studio.toml 现在指向另一台主机，因此不会发送。`,
        `The secret headers were entered for ${original.secretsWereFor}. studio.toml now names another host, so they are not sent.`,
      )}
    </Banner>
  {/if}
  <Field label={t('名称', 'Name')}>
    <Input bind:value={name} placeholder={t('测试、生产…', 'test, production…')} data-testid="environment-name" />
  </Field>
  <Field label={t('服务器地址', 'Host base')} hint={t('即 @EWA.HOST_BASE 的值', 'The value of @EWA.HOST_BASE')}>
    <Input mono bind:value={hostBase} placeholder="https://test.example.com/app" data-testid="environment-host" />
  </Field>
  <DatabaseFields bind:draft={database} label={t('数据库', 'Database')} />
  {#if hasDatabase}
    <Checkbox bind:checked={database.isAllowed} data-testid="database-allowed">
      {t('允许这个工作区读取它', 'Allow this workspace to read it')}
    </Checkbox>
  {/if}
  <PairsEditor
    id="params"
    label={t('请求参数', 'Request parameters')}
    hint={t('写入 studio.toml，与团队共享。', 'Written to studio.toml, and shared with your team.')}
    bind:pairs={params}
  />
  <PairsEditor
    id="secrets"
    label={t('敏感请求头', 'Secret headers')}
    hint={t(
      '例如登录后从浏览器复制的 Cookie。存入系统钥匙串，只发往上面的主机。',
      'Such as the Cookie copied from a signed-in browser. Kept in the system keychain, and sent only to the host above.',
    )}
    firstName="Cookie"
    secret
    bind:pairs={secrets}
  />
  {#snippet buttons()}
    {#if hasDatabase}
      <Button
        onclick={() => task.run(async () => connectedTo(await testDatabase(database)))}
        data-testid="database-test"
      >
        {t('测试数据库', 'Test the database')}
      </Button>
    {/if}
  {/snippet}
</FormFrame>
