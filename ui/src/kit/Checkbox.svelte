<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  let { checked = $bindable(false), children, title, ...rest }: HTMLInputAttributes = $props();
</script>

<label {title}><input type="checkbox" bind:checked {...rest} />{@render children?.()}</label>

<style>
  label {
    display: inline-flex;
    align-items: center;
    gap: 6px;
  }
</style>
