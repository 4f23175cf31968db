<script lang="ts">
  import type { IconNode } from 'lucide';
  import type { HTMLInputAttributes } from 'svelte/elements';
  import { isComposing } from '../app/keys';
  import Icon from './Icon.svelte';

  interface Props extends HTMLInputAttributes {
    /** Not called for the Enter that confirms an IME candidate. */
    onenter?: () => unknown;
    mono?: boolean;
    icon?: IconNode;
  }

  let { value = $bindable(), onenter, onkeydown, mono, icon, class: extra, style, ...rest }: Props = $props();
  let element: HTMLInputElement;

  export function focus(selected?: { from: number; to: number }) {
    element.focus();
    if (selected) element.setSelectionRange(selected.from, selected.to);
    else element.select();
  }
</script>

<span class={['input', extra]} {style}>
  {#if icon}<span class="icon"><Icon {icon} size={13} /></span>{/if}
  <input
    class={['control', { mono, inset: icon }]}
    spellcheck="false"
    autocomplete="off"
    autocapitalize="off"
    bind:this={element}
    bind:value
    onkeydown={(event) => {
      if (isComposing(event)) return;
      onkeydown?.(event);
      if (event.key === 'Enter' && onenter) {
        event.preventDefault();
        onenter();
      }
    }}
    {...rest}
  />
</span>

<style>
  .input {
    position: relative;
    display: flex;
    align-items: center;
    min-width: 0;
  }
  input {
    width: 100%;
    height: 26px;
  }
  .inset {
    padding-left: 26px;
  }
  .icon {
    position: absolute;
    left: 8px;
    display: flex;
    color: var(--text-faint);
    pointer-events: none;
  }
</style>
