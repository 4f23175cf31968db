<!-- The selected need: what answers it or how to supply it, beside the declarations that have it. -->
<script lang="ts">
  import { FileCode, type IconNode, Play, ScrollText } from 'lucide';
  import { ActionButton, say, t } from '../app';
  import Code from '../debug/Code.svelte';
  import { editor } from '../editor';
  import { Badge, Button, Icon, Split } from '../kit';
  import { runQueryAt } from '../query';
  import LeftoversPane from './LeftoversPane.svelte';
  import PasteForm from './PasteForm.svelte';
  import Responses from './Responses.svelte';
  import { type Selection, selection } from './selection';
  import SupplyForm from './SupplyForm.svelte';
  import TablePane from './TablePane.svelte';
  import { KINDS, nameOf, SUPPLIES } from './words';

  const MOST_USES = 50;
  const { key, need, table, leftovers } = $derived<Partial<Selection>>(selection() ?? {});
  const isOpen = $derived(need?.supply === 'missing' || need?.supply === 'partial');
</script>

{#snippet plainHeader(icon: IconNode, name: string, about: string)}
  <header>
    <div class="row">
      <Icon {icon} color="var(--green)" size={16} />
      <h2 class="ellipsis">{name}</h2>
    </div>
    <p class="muted">{about}</p>
  </header>
{/snippet}

{#if leftovers}
  {@render plainHeader(
    ScrollText,
    leftovers.file,
    t('这些语句没有进入任何表。', 'These statements went into no table.'),
  )}
  <LeftoversPane {leftovers} />
{:else if table && !need}
  {@render plainHeader(KINDS.table.icon, table.name, t('还没有查询用到它。', 'No query uses it yet.'))}
  {#key key}<TablePane {table} />{/key}
{:else if need}
  {const { kind, name, supply, uses } = $derived(need)}
  {#key key}
    <Split id="data.uses" sized="second" initial={Math.round(innerWidth * 0.24)} min={260}>
      {#snippet first()}
        <header data-testid="need" data-supply={supply}>
          <div class="row">
            <Icon icon={KINDS[kind].icon} color={KINDS[kind].color} size={16} />
            <h2 class="ellipsis">{nameOf(need)}</h2>
            <Badge tone={SUPPLIES[supply].tone}>{SUPPLIES[supply].title()}</Badge>
          </div>
          {#if !table || (supply !== 'sampleData' && supply !== 'missing')}<p class="muted">{say(need.about)}</p>{/if}
        </header>
        {#if kind === 'model'}
          <div class="row choices">
            <ActionButton id="settings.connect" label variant={isOpen ? 'primary' : 'default'} />
          </div>
        {:else if kind === 'action'}
          <div class="row choices">
            <ActionButton id="tags.rules" label variant="default" />
          </div>
        {:else if table}
          <TablePane {table} />
        {:else if kind === 'table'}
          {#if supply !== 'sampleData' && supply !== 'live'}<div class="scroll pasting">
              <PasteForm table={name} />
            </div>{/if}
        {:else}
          <div class="scroll">
            {#if kind === 'endpoint' || kind === 'command'}<Responses {need} />{/if}
            {#if isOpen || kind === 'parameter'}<SupplyForm {kind} {name} />{/if}
          </div>
        {/if}
      {/snippet}
      {#snippet second()}
        <div class="scroll uses" data-testid="need-uses">
          <h3 class="muted">{t(`用到它的地方（${uses.length}）`, `Used by (${uses.length})`)}</h3>
          {#each uses.slice(0, MOST_USES) as use, index (index)}
            <article>
              <div class="row">
                <strong class="ellipsis">{use.name}</strong>
                <span class="grow ellipsis muted">{use.mode ?? use.loc.file}</span>
                {#if use.isSql}
                  <Button small variant="ghost" icon={Play} data-testid="use-run" onclick={() => runQueryAt(use.loc)}>
                    {t('运行', 'Run')}
                  </Button>
                {/if}
                <Button small variant="ghost" icon={FileCode} onclick={() => editor.reveal(use.loc)}>
                  {t('源码', 'Source')}
                </Button>
              </div>
              <Code text={use.source} syntax={use.isSql ? 'sql' : 'html'} />
            </article>
          {/each}
          {#if uses.length > MOST_USES}
            <h3 class="muted">{t(`还有 ${uses.length - MOST_USES} 处`, `${uses.length - MOST_USES} more`)}</h3>
          {/if}
        </div>
      {/snippet}
    </Split>
  {/key}
{/if}

<style>
  header {
    flex: none;
    padding: 14px 16px 12px;
  }
  h2,
  h3,
  p {
    margin: 0;
  }
  h2 {
    font-size: 15px;
    font-weight: 600;
  }
  p {
    margin-top: 2px;
    overflow-wrap: anywhere;
  }
  .choices {
    padding: 0 16px;
  }
  .pasting {
    padding: 2px 16px 16px;
  }
  h3 {
    padding: 16px 14px 6px;
    font-size: var(--text-sm);
    font-weight: 600;
  }
  article {
    padding: 6px 8px 10px 14px;
  }
  article + article {
    border-top: 1px solid var(--border);
  }
  strong {
    font-weight: 600;
  }
</style>
