<script lang="ts" generics="T">
  import { ChevronDown } from 'lucide';
  import type { HTMLSelectAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';

  interface Props extends HTMLSelectAttributes {
    options: readonly { value: T; label: string; disabled?: boolean }[];
    value: T;
  }

  let { options, value = $bindable(), class: extra, style, ...rest }: Props = $props();
</script>

<span class={['select', extra]} {style}>
  <select class="control ellipsis" bind:value {...rest}>
    {#each options as option, index (index)}
      <option value={option.value} disabled={option.disabled}>{option.label}</option>
    {/each}
  </select>
  <span class="arrow"><Icon icon={ChevronDown} size={13} /></span>
</span>

<style>
  .select {
    position: relative;
    display: inline-flex;
    align-items: center;
    min-width: 0;
  }
  select {
    width: 100%;
    height: 26px;
    padding-right: 24px;
    appearance: none;
  }
  .arrow {
    position: absolute;
    right: 6px;
    display: flex;
    color: var(--text-faint);
    pointer-events: none;
  }
</style>
