<script lang="ts">
  import { undo } from '@codemirror/commands';
  import * as search from '@codemirror/search';
  import type { EditorState } from '@codemirror/state';
  import { type EditorView, runScopeHandlers } from '@codemirror/view';
  import { ArrowDown, ArrowUp, CaseSensitive, Regex, Replace, WholeWord, X } from 'lucide';
  import { isComposing, t } from '../app';
  import { matches } from '../app/keys';
  import { Button, Input } from '../kit';

  const { view }: { view: EditorView } = $props();
  const MOST_COUNTED = 1000;
  let query = $state.raw(new search.SearchQuery({ search: '' }));
  let text = $state.raw<EditorState['doc']>();
  let selectionStart = $state(0);
  let replacing = $state(false);
  let hasReplaced = false;
  let field: Input;

  export function follow(current: search.SearchQuery, state: EditorState) {
    [query, text, selectionStart] = [current, state.doc, state.selection.main.from];
  }

  export function open(withReplace: boolean) {
    replacing = withReplace;
    field.focus();
  }

  const starts = $derived.by(() => {
    const found: number[] = [];
    const cursor = query.valid && text ? query.getCursor(text) : undefined;
    for (let next = cursor?.next(); next && !next.done && found.length < MOST_COUNTED; next = cursor?.next()) {
      found.push(next.value.from);
    }
    return found;
  });

  const count = $derived.by(() => {
    if (!query.search) return '';
    if (!query.valid) return t('表达式无效', 'Bad pattern');
    if (starts.length === 0) return t('无结果', 'No results');
    const total = `${starts.length}${starts.length === MOST_COUNTED ? '+' : ''}`;
    return starts.includes(selectionStart) ? `${starts.indexOf(selectionStart) + 1} / ${total}` : total;
  });

  function change(part: Partial<ConstructorParameters<typeof search.SearchQuery>[0]>) {
    view.dispatch({ effects: search.setSearchQuery.of(new search.SearchQuery({ ...query, ...part })) });
  }

  /** Shows the nearest match while typing. Not through `findNext`, which would select the box's own text. */
  function searchFor(wanted: string) {
    change({ search: wanted });
    if (!query.valid) return;
    const match = [selectionStart, 0].map((from) => query.getCursor(view.state, from).next()).find(({ done }) => !done);
    if (match) view.dispatch({ selection: { anchor: match.value.from, head: match.value.to }, scrollIntoView: true });
  }

  function replaceAll() {
    hasReplaced = search.replaceAll(view);
    view.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    // Until a box is typed in again, undo means the replacement.
    if (hasReplaced && matches('Mod-z', event)) {
      event.preventDefault();
      undo(view);
    }
    if (!isComposing(event) && runScopeHandlers(view, event, 'search-panel')) event.preventDefault();
  }

  const toggles = $derived([
    { key: 'caseSensitive', icon: CaseSensitive, title: t('区分大小写', 'Match case') },
    { key: 'wholeWord', icon: WholeWord, title: t('全词匹配', 'Whole words') },
    { key: 'regexp', icon: Regex, title: t('正则表达式', 'Regular expression') },
  ] as const);
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div role="search" data-testid="search" {onkeydown} oninput={() => (hasReplaced = false)}>
  <Input
    mono
    name="search"
    placeholder={t('查找', 'Find')}
    bind:this={field}
    bind:value={() => query.search, searchFor}
    onkeydown={(event) => event.key === 'Enter' && (event.shiftKey ? search.findPrevious : search.findNext)(view)}
  />
  <div class="row">
    <span class="count muted" aria-live="polite">{count}</span>
    {#each toggles as { key, icon, title } (key)}
      <Button small {icon} {title} active={query[key]} onclick={() => change({ [key]: !query[key] })} />
    {/each}
    <Button small icon={ArrowUp} title={t('上一个', 'Previous')} onclick={() => search.findPrevious(view)} />
    <Button small icon={ArrowDown} title={t('下一个', 'Next')} onclick={() => search.findNext(view)} />
    <Button
      small
      icon={Replace}
      title={t('替换', 'Replace')}
      active={replacing}
      onclick={() => (replacing = !replacing)}
    />
    <Button small icon={X} title={t('关闭', 'Close')} onclick={() => search.closeSearchPanel(view)} />
  </div>
  {#if replacing}
    <Input
      mono
      name="replace"
      placeholder={t('替换为', 'Replace with')}
      bind:value={() => query.replace, (replace) => change({ replace })}
      onenter={() => (hasReplaced = search.replaceNext(view))}
    />
    <div class="row replace">
      <Button small onclick={() => (hasReplaced = search.replaceNext(view))}>{t('替换', 'Replace')}</Button>
      <Button small onclick={replaceAll}>{t('全部替换', 'Replace all')}</Button>
    </div>
  {/if}
</div>

<style>
  [role='search'] {
    display: grid;
    grid-template-columns: minmax(80px, 1fr) auto;
    gap: 4px 6px;
    padding: 5px 5px 5px 8px;
    font: 13px/1.5 var(--font-ui);
  }
  .row {
    gap: 1px;
  }
  .replace {
    gap: 6px;
  }
  .count {
    min-width: 62px;
    font-size: var(--text-sm);
    white-space: nowrap;
  }
</style>
