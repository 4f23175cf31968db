<!-- Shows the changes that a rename or a replacement would make, and makes those that are ticked. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import type { ProposedChange } from '../api/types';
  import { describe, latest, say, t } from '../app';
  import { iconOf } from '../files/names';
  import { Badge, Button, Dialog, Icon, VirtualList } from '../kit';
  import { applyAcrossFiles } from './acrossFiles';

  interface Props {
    title: string;
    /** Of the button that makes the changes. */
    verb: string;
    /** Another function asks again. What it throws is shown. */
    propose: () => Promise<ProposedChange[]>;
    /** Shown while there are no changes. */
    empty: string;
    /** Its fields call the function on Enter. */
    form: Snippet<[() => unknown]>;
    close: () => void;
  }

  type Row = { file: string; changes: ProposedChange[]; change?: ProposedChange };

  const { title, verb, propose, empty, form, close }: Props = $props();
  let proposed = $state.raw<ProposedChange[]>([]);
  let error = $state('');
  let selected = $state<number | null>(null);
  let isApplying = $state(false);
  let asking: Promise<void>;
  /** What the user has ticked or unticked. It outlasts a change of the new text. */
  const chosen = new SvelteMap<string, boolean>();

  const keyOf = ({ file, change }: ProposedChange) => `${file}:${change.from}:${change.to}`;
  const isTicked = (change: ProposedChange) => chosen.get(keyOf(change)) ?? !change.doubt;
  const ticked = $derived(proposed.filter(isTicked));
  const changing = $derived(ticked.filter(({ old, change }) => old !== change.insert));
  const fileCount = $derived(new Set(ticked.map(({ file }) => file)).size);

  const rows = $derived(
    [...new Set(proposed.map(({ file }) => file))].flatMap((file): Row[] => {
      const changes = proposed.filter((change) => change.file === file);
      return [{ file, changes }, ...changes.map((change) => ({ file, changes: [change], change }))];
    }),
  );

  const refresh = latest(async () => {
    try {
      [proposed, error] = [await propose(), ''];
    } catch (caught) {
      [proposed, error] = [[], describe(caught)];
    }
  });

  $effect(() => {
    void propose;
    asking = refresh();
  });

  function toggle({ changes }: Row) {
    const wanted = !changes.every(isTicked);
    for (const change of changes) chosen.set(keyOf(change), wanted);
  }

  function onkeydown(event: KeyboardEvent) {
    const row = rows[selected ?? -1];
    if (event.key !== ' ' || !row) return;
    event.preventDefault();
    toggle(row);
  }

  async function apply() {
    await asking;
    if (isApplying || changing.length === 0) return;
    isApplying = true;
    try {
      await applyAcrossFiles(changing);
      close();
    } catch (caught) {
      await refresh();
      error = describe(caught);
    } finally {
      isApplying = false;
    }
  }
</script>

<Dialog {title} onclose={close} width={820} height={540} data-testid="changes">
  {@render form(apply)}
  <div class="fill list">
    {#if error}
      <p class="error" role="alert">{error}</p>
    {:else if rows.length === 0}
      <p class="muted">{empty}</p>
    {:else}
      <VirtualList
        role="tree"
        aria-label={t('将要做的修改', 'The changes to make')}
        items={rows}
        placeOf={({ change }) => ({ depth: change ? 1 : 0 })}
        bind:selected
        onactivate={toggle}
        {onkeydown}
      >
        {#snippet row({ file, changes, change })}
          {const isWhole = $derived(changes.every(isTicked))}
          <div class={['row grow line', { change }]} data-file={file} data-ticked={change && isWhole}>
            <input
              type="checkbox"
              tabindex="-1"
              aria-label={change ? `${file}:${change.line}` : file}
              checked={isWhole}
              indeterminate={!isWhole && changes.some(isTicked)}
            />
            {#if change}
              {const isChanged = $derived(isWhole && change.old !== change.change.insert)}
              <small class="muted">{change.line}</small>
              <code class="grow ellipsis">
                {change.before}{#if isChanged}<del>{change.old}</del><ins>{change.change.insert}</ins>{:else}<mark>
                    {change.old}
                  </mark>{/if}{change.after}
              </code>
              {#if change.doubt}<Badge tone="warning">{say(change.doubt)}</Badge>{/if}
            {:else}
              <Icon icon={iconOf(file)} size={13} color="var(--text-faint)" />
              <b class="ellipsis">{file}</b>
            {/if}
          </div>
        {/snippet}
      </VirtualList>
    {/if}
  </div>
  {#snippet footer()}
    <span class="grow muted" aria-live="polite">
      {#if proposed.length > 0}
        {t(
          `已选 ${ticked.length} / ${proposed.length} 处，涉及 ${fileCount} 个文件`,
          `${ticked.length} of ${proposed.length} ticked, in ${fileCount} ${fileCount === 1 ? 'file' : 'files'}`,
        )}
      {/if}
    </span>
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" disabled={isApplying || changing.length === 0} onclick={apply}>{verb}</Button>
  {/snippet}
</Dialog>

<style>
  .list {
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg);
  }
  p {
    margin: auto;
    padding: 16px;
  }
  .error {
    color: var(--danger);
  }
  .line {
    gap: 6px;
    min-width: 0;
    padding: 0 8px;
  }
  .change {
    padding-left: 26px;
  }
  input {
    flex: none;
    pointer-events: none;
  }
  b {
    font-weight: 600;
  }
  small {
    flex: none;
    min-width: 28px;
    text-align: right;
  }
  code {
    font: var(--text-sm) var(--font-mono);
  }
  del {
    background: var(--danger-soft);
  }
  ins {
    background: var(--success-soft);
    text-decoration: none;
  }
  mark {
    background: var(--yellow-soft);
    color: inherit;
  }
</style>
