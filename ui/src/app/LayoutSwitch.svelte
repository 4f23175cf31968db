<script lang="ts">
  import Icon from '../kit/Icon.svelte';
  import { runAction } from './actions';
  import { t } from './appearance.svelte';
  import { formatKeys } from './keys';
  import { layout } from './layout.svelte';
  import { LAYOUT_NAMES, LAYOUTS } from './layouts';
</script>

<nav aria-label={t('布局', 'Layouts')}>
  {#each LAYOUT_NAMES as name (name)}
    {const { title, purpose, icon, keys } = LAYOUTS[name]}
    <button
      class="row"
      aria-current={name === layout.name}
      title="{purpose()} ({formatKeys(keys)})"
      data-action="layout.{name}"
      onclick={() => runAction(`layout.${name}`)}
    >
      <Icon {icon} size={14} color={name === layout.name ? 'var(--accent)' : undefined} />
      {title()}
    </button>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    margin: 0 4px;
    padding: 2px;
    border-radius: 7px;
    background: var(--bg-sunken);
  }
  button {
    gap: 5px;
    height: 24px;
    padding: 0 10px 0 8px;
    border-radius: var(--radius);
    color: var(--text-muted);
    white-space: nowrap;
  }
  button:hover,
  [aria-current='true'] {
    color: var(--text);
  }
  [aria-current='true'] {
    background: var(--bg-raised);
    box-shadow: 0 0 0 1px var(--border);
  }
  /* The names stay, and the pickers get the room. */
  @media (width < 1100px) {
    button :global(svg) {
      display: none;
    }
  }
</style>
