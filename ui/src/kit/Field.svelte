<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    hint?: string;
    error?: string | null;
    children: Snippet;
  }

  const { label, hint, error, children }: Props = $props();
</script>

<label class="field">
  <span>{label}</span>
  {@render children()}
  {#if error}<small class="error" role="alert">{error}</small>{:else if hint}<small>{hint}</small>{/if}
</label>

<style>
  .field {
    display: flex;
    flex-direction: column;
    gap: 3px;
    min-width: 0;
  }
  span {
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 500;
  }
  small {
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
  .error {
    color: var(--danger);
  }
</style>
