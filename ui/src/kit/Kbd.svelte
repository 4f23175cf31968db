<script lang="ts">
  import { formatKeys } from '../app/keys';

  const { keys }: { keys: string } = $props();
</script>

<kbd>{formatKeys(keys)}</kbd>

<style>
  kbd {
    flex: none;
    padding: 0 5px;
    border: 1px solid var(--border);
    border-radius: 4px;
    color: var(--text-muted);
    font: 11px/16px var(--font-ui);
    white-space: nowrap;
  }
</style>
