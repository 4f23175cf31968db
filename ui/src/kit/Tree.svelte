<!-- A virtual list whose nodes, given depth first, can be collapsed. -->
<script lang="ts" generics="Node extends { id: string; depth: number }">
  import { ChevronDown, ChevronRight } from 'lucide';
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { t } from '../app/appearance.svelte';
  import Icon from './Icon.svelte';
  import VirtualList from './VirtualList.svelte';

  interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'role'> {
    nodes: readonly Node[];
    /** The id to mark. If it is collapsed away, its nearest visible ancestor is. */
    current?: string | null;
    startsCollapsed?: (node: Node) => boolean;
    /** Nodes that only hold others: a click opens or closes them. */
    isContainer?: (node: Node) => boolean;
    onactivate: (node: Node) => unknown;
    onmenu?: (node: Node, at: MouseEvent) => unknown;
    ondelete?: (node: Node) => unknown;
    onrename?: (node: Node) => unknown;
    row: Snippet<[Node]>;
  }

  const {
    nodes,
    current,
    startsCollapsed,
    isContainer,
    onactivate,
    onmenu,
    ondelete,
    onrename,
    row: content,
    ...rest
  }: Props = $props();
  const toggled = $state<Record<string, boolean>>({});

  const visible = $derived.by(() => {
    const rows = [];
    let hiddenBelow = Infinity;
    let currentRow = null;
    for (const [index, node] of nodes.entries()) {
      if (node.depth <= hiddenBelow) {
        const hasChildren = (nodes[index + 1]?.depth ?? 0) > node.depth;
        const collapsed = hasChildren && (toggled[node.id] ?? startsCollapsed?.(node) ?? false);
        hiddenBelow = collapsed ? node.depth : Infinity;
        rows.push({ node, hasChildren, collapsed });
      }
      if (node.id === current) currentRow = rows.length - 1;
    }
    return { rows, currentRow };
  });

  type Row = (typeof visible.rows)[number];
  const currentId = $derived(current);
  /** Not a row's number: opening or closing a node moves the rows, and F2 or Delete would act on another. */
  let selectedId = $derived(currentId);
  const selected = $derived.by(() => {
    const index = visible.rows.findIndex(({ node }) => node.id === selectedId);
    return index < 0 ? visible.currentRow : index;
  });
  const select = (index?: number | null) => (selectedId = visible.rows[index ?? -1]?.node.id);
  const toggle = ({ node, collapsed }: Row) => (toggled[node.id] = !collapsed);

  function onkeydown(event: KeyboardEvent) {
    const row = visible.rows[selected ?? -1];
    if (!row || selected === null) return;
    if (row.hasChildren && event.key === (row.collapsed ? 'ArrowRight' : 'ArrowLeft')) toggle(row);
    else if (row.hasChildren && event.key === 'ArrowRight') select(selected + 1);
    else if (row.node.depth > 0 && event.key === 'ArrowLeft')
      select(visible.rows.slice(0, selected).findLastIndex(({ node }) => node.depth < row.node.depth));
    else if (event.key === 'Delete') ondelete?.(row.node);
    else if (event.key === 'F2') onrename?.(row.node);
  }
</script>

<VirtualList
  role="tree"
  data-own-keys={onrename && 'F2'}
  items={visible.rows}
  placeOf={({ node, hasChildren, collapsed }) => ({
    depth: node.depth,
    expanded: hasChildren ? !collapsed : undefined,
  })}
  bind:selected={() => selected, select}
  onactivate={(row) => (isContainer?.(row.node) ? toggle(row) : onactivate(row.node))}
  {onkeydown}
  {...rest}
>
  {#snippet row(item)}
    {const { node, hasChildren, collapsed } = $derived(item)}
    <div
      class="row grow node"
      role="presentation"
      style:padding-left="{18 + node.depth * 12}px"
      data-node={node.id}
      oncontextmenu={(event) => onmenu?.(node, event)}
    >
      {#if hasChildren}
        <button
          tabindex="-1"
          aria-label={collapsed ? t('展开', 'Expand') : t('折叠', 'Collapse')}
          onclick={(event) => (event.stopPropagation(), toggle(item))}
        >
          <Icon icon={collapsed ? ChevronRight : ChevronDown} size={12} />
        </button>
      {/if}
      {@render content(node)}
    </div>
  {/snippet}
</VirtualList>

<style>
  .node {
    gap: 5px;
    height: 100%;
    padding-right: 8px;
    -webkit-user-select: none;
    user-select: none;
  }
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 16px;
    height: 100%;
    margin: 0 -5px 0 -16px;
    color: var(--text-faint);
  }
</style>
