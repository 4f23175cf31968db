<script lang="ts">
  import { Download, Pencil, Plus, Table } from 'lucide';
  import { applyRule, exportRows, findSection, listRules, ruleAsText, ruleChoices, saveRule } from '../api/tags';
  import type { ExtractRule, FlatTable, RuleFormat, Span } from '../api/types';
  import { copyText, describe, latest, say, t, workspace } from '../app';
  import { editor } from '../editor';
  import { askText, Banner, Bar, Button, EmptyState, type MenuItem, Select, showMenu, toast } from '../kit';
  import { reply } from './reply.svelte';
  import RuleForm from './RuleForm.svelte';
  import RuleTable from './RuleTable.svelte';

  const { active, onshow }: { active: boolean; onshow: (span: Span) => unknown } = $props();
  let saved = $state.raw<[string, ExtractRule][]>([]);
  let chosen = $state<string | null>(null);
  /** The rule being built or changed. A new one has no name yet. */
  let draft = $state.raw<{ name: string | null; rule: ExtractRule } | null>(null);
  let tables = $state.raw<FlatTable[]>([]);
  let problem = $state<string | null>(null);
  const current = $derived(saved.find(([name]) => name === chosen) ?? saved[0]);
  const name = $derived((draft ? draft.name : current?.[0]) ?? t('新规则', 'New rule'));
  const rule = $derived(draft?.rule ?? current?.[1]);

  const refresh = latest(async () => {
    saved = await listRules(reply.text);
    try {
      tables = rule && reply.text ? await applyRule(name, rule, reply.text) : [];
      problem = null;
    } catch (error) {
      problem = describe(error);
    }
  });
  $effect(() => {
    void [reply.text, chosen, draft, workspace.revision];
    if (active) void refresh();
  });

  /** While a rule is being built, offers what can be done with the tag that was clicked in the reply. */
  export async function pick(element: number, click: MouseEvent) {
    if (!draft) return;
    const { name, rule } = draft;
    const choices = await ruleChoices(rule, reply.text, element);
    const items = choices.map((choice) => ({
      label: say(choice.label),
      run: () => (draft = { name, rule: choice.rule }),
    }));
    await showMenu(new DOMRect(click.clientX, click.clientY + 8), items);
  }

  async function save() {
    if (!draft) return;
    const question = { title: t('保存规则', 'Save the rule'), label: t('名称', 'Name'), value: '' };
    const savedAs = draft.name ?? (await askText(question));
    if (!savedAs) return;
    await saveRule(savedAs, draft.rule, draft.name !== null);
    saved = await listRules(reply.text);
    [chosen, draft] = [savedAs, null];
  }

  function exports(rule: ExtractRule): MenuItem[] {
    const formats: [RuleFormat, string][] = [
      ['json', 'JSON'],
      ['csv', 'CSV'],
      ['java', t('jsoup 代码', 'jsoup code')],
    ];
    const write = async (format: RuleFormat) => {
      const path = await exportRows(name, rule, reply.text, format);
      if (path) toast(t(`已保存到 ${path}`, `Saved to ${path}`), { tone: 'success' });
    };
    return [
      ...formats.map(([format, label]) => ({
        label: t(`导出 ${label}…`, `Export ${label}…`),
        run: () => write(format),
      })),
      'separator',
      ...formats.map(([format, label]) => ({
        label: t(`复制 ${label}`, `Copy ${label}`),
        run: async () => copyText(await ruleAsText(name, rule, reply.text, format)),
      })),
      'separator',
      {
        label: t('在 studio.toml 里查看', 'Show in studio.toml'),
        run: async () => editor.reveal(await findSection('extract', name)),
      },
    ];
  }

  const begin = () => (draft = { name: null, rule: {} });
</script>

{#if !rule}
  <EmptyState
    icon={Table}
    title={t('还没有提取规则', 'No extraction rules yet')}
    hint={t(
      '点击回复里的标签来搭一条规则，得到表格、CSV 和等价的 jsoup 代码。',
      'Click the tags of a reply to build one, and get a table, CSV and the equivalent jsoup code.',
    )}
  >
    <Button variant="primary" data-testid="new-rule" onclick={begin}>{t('新建规则', 'New rule')}</Button>
  </EmptyState>
{:else}
  <Bar>
    {#if draft}
      <strong class="grow ellipsis">{name}</strong>
      <Button small onclick={() => (draft = null)}>{t('取消', 'Cancel')}</Button>
      <Button small variant="primary" data-testid="save-rule" disabled={Boolean(problem)} onclick={save}>
        {t('保存', 'Save')}
      </Button>
    {:else}
      <Select
        options={saved.map(([value]) => ({ value, label: value }))}
        aria-label={t('规则', 'Rule')}
        bind:value={() => name, (value) => (chosen = value)}
      />
      <span class="grow"></span>
      <Button small variant="ghost" icon={Plus} data-testid="new-rule" onclick={begin}>{t('新建', 'New')}</Button>
      <Button small variant="ghost" icon={Pencil} data-testid="edit-rule" onclick={() => (draft = { name, rule })}>
        {t('编辑', 'Edit')}
      </Button>
      <Button
        small
        variant="ghost"
        icon={Download}
        data-testid="export-rule"
        onclick={(event) => showMenu(event, exports(rule))}
      >
        {t('导出', 'Export')}
      </Button>
    {/if}
  </Bar>
  {#if problem}<Banner tone="danger">{problem}</Banner>{/if}
  <div class="scroll">
    {#if draft}
      {const draftName = $derived(draft.name)}
      <div class="form" data-testid="rule-form">
        <p class="muted">{t('点击回复里的标签，把它加入规则。', 'Click a tag in the reply to add it to the rule.')}</p>
        <RuleForm {rule} onchange={(changed) => (draft = { name: draftName, rule: changed })} />
      </div>
    {/if}
    {#each tables as table, index (index)}
      <RuleTable {table} parent={table.parent === null ? undefined : tables[table.parent]?.name} {onshow} />
    {/each}
  </div>
{/if}

<style>
  .form {
    padding: 6px 10px 10px;
    border-bottom: 1px solid var(--border);
  }

  p {
    margin: 0;
  }
</style>
