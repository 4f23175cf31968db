<!-- A connection string, and what it leaves unsaid. Rust reads the string, and this shows what it made of it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { previewDatabase } from '../api/settings';
  import type { DatabaseDraft, DatabasePreview } from '../api/types';
  import { describe, latest, t } from '../app';
  import { Banner, Field, Input, Select } from '../kit';
  import { encryptionName } from './database';
  import { whereItIs } from './places';

  let { draft = $bindable(), label }: { draft: DatabaseDraft; label: string } = $props();
  let preview = $state.raw<DatabasePreview | null>(null);
  let problem = $state<string | null>(null);

  const reread = latest(async () => {
    try {
      [preview, problem] = [draft.url.trim() ? await previewDatabase(draft) : null, null];
    } catch (error) {
      [preview, problem] = [null, describe(error)];
    }
  });

  $effect(() => {
    void [draft.url, draft.user, draft.encryption, draft.authorityFile, draft.password === ''];
    untrack(() => void reread());
  });

  const hint = $derived.by(() => {
    if (!preview) return t('JDBC URL 或 ADO.NET 连接字符串', 'A JDBC URL, or an ADO.NET connection string');
    const ignored = preview.ignored.join(', ');
    const unused = ignored && t(` · 不使用 ${ignored}`, ` · not used: ${ignored}`);
    return `${preview.product} · ${preview.place}${unused}`;
  });
  const passwordHint = $derived(
    preview?.savedPassword
      ? whereItIs(preview.savedPassword)
      : t('存入系统钥匙串，不写入任何文件', 'Goes to the system keychain, and to no file'),
  );
</script>

<Field {label} {hint} error={problem}>
  <Input
    mono
    bind:value={draft.url}
    oninput={() => (draft.encryption = null)}
    placeholder="jdbc:sqlserver://db.example.com:1433;databaseName=travel"
    data-testid="database-url"
  />
</Field>
{#if preview}
  {#if !preview.isWindowsLogin}
    <div class="pair">
      <Field label={t('用户名', 'User')} hint={t('最好是只读账号', 'Preferably one who may only read')}>
        <Input bind:value={draft.user} placeholder={preview.user} data-testid="database-user" />
      </Field>
      <Field label={t('密码', 'Password')} hint={passwordHint}>
        <Input
          type="password"
          bind:value={draft.password}
          placeholder={preview.hasPassword || preview.savedPassword ? '••••••••' : ''}
          data-testid="database-password"
        />
      </Field>
    </div>
  {/if}
  <div class="pair">
    <Field label={t('加密', 'Encryption')}>
      <Select
        options={preview.encryptions.map((value) => ({ value, label: encryptionName(value) }))}
        bind:value={() => draft.encryption ?? preview?.encryption, (chosen) => (draft.encryption = chosen ?? null)}
        data-testid="database-encryption"
      />
    </Field>
    {#if preview.checksCertificate}
      <Field label={t('CA 证书文件', 'Authority’s certificate file')}>
        <Input
          mono
          bind:value={draft.authorityFile}
          placeholder={preview.authorityFile ?? t('默认使用系统的 CA', 'The system’s, unless given')}
          data-testid="database-authority"
        />
      </Field>
    {/if}
  </div>
  {#if preview.isExposed}
    <Banner tone="warning" data-testid="database-exposed">
      {t(
        '同一网络里的人可能截获密码和数据。请只在你信任的网络里这样连接。',
        'Someone on the network could get at the password and the rows. Connect in this way only on a network that you trust.',
      )}
    </Banner>
  {/if}
{/if}

<style>
  .pair {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px;
  }
</style>
