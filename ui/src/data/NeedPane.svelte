<!-- The selected need: what answers it or how to supply it, beside the declarations that have it. -->
<script lang="ts">
  import { FileCode, Play } from 'lucide';
  import { sampleRows } from '../api/data';
  import { ActionButton, describe, say, t } from '../app';
  import Code from '../debug/Code.svelte';
  import { editor } from '../editor';
  import { Badge, Banner, Button, DataGrid, Icon, Split } from '../kit';
  import { runQueryAt } from '../query';
  import { keyOf, needs } from './needs.svelte';
  import Responses from './Responses.svelte';
  import SupplyForm from './SupplyForm.svelte';
  import { KINDS, nameOf, SUPPLIES } from './words';

  const MOST_USES = 50;
  const need = $derived(needs.selected);
  const isOpen = $derived(need?.supply === 'missing' || need?.supply === 'partial');
</script>

{#if need}
  {const { kind, name, supply, uses } = $derived(need)}
  {#key keyOf(need)}
    <Split id="data.uses" sized="second" initial={Math.round(innerWidth * 0.33)} min={260}>
      {#snippet first()}
        <header data-testid="need" data-supply={supply}>
          <div class="row">
            <Icon icon={KINDS[kind].icon} color={KINDS[kind].color} size={16} />
            <h2 class="ellipsis">{nameOf(need)}</h2>
            <Badge tone={SUPPLIES[supply].tone}>{SUPPLIES[supply].title()}</Badge>
          </div>
          <p class="muted">{say(need.about)}</p>
        </header>
        {#if kind === 'model'}
          <div class="row choices">
            <ActionButton id="settings.connect" label variant={isOpen ? 'primary' : 'default'} />
          </div>
        {:else if kind === 'action'}
          <div class="row choices">
            <ActionButton id="tags.rules" label variant="default" />
          </div>
        {:else if supply === 'sampleData'}
          {#await sampleRows(name) then { columns, rows }}
            <div class="fill rows" data-testid="need-rows"><DataGrid {columns} {rows} /></div>
          {:catch error}
            <Banner tone="danger">{describe(error)}</Banner>
          {/await}
        {:else}
          <div class="scroll">
            {#if kind === 'endpoint' || kind === 'command'}<Responses {need} />{/if}
            {#if isOpen || kind === 'parameter' || kind === 'table'}<SupplyForm {kind} {name} />{/if}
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
  .rows {
    border-top: 1px solid var(--border);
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
