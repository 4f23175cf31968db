<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';
  import { isComposing } from '../app/keys';

  interface Props extends HTMLTextareaAttributes {
    /** Not called for Shift-Enter, nor for the Enter that confirms an IME candidate. */
    onenter?: () => unknown;
    mono?: boolean;
  }

  let { value = $bindable(), onenter, onkeydown, mono, rows = 3, class: extra, ...rest }: Props = $props();
  let element: HTMLTextAreaElement;

  export function focus() {
    element.focus();
  }
</script>

<textarea
  class={['control', { mono }, extra]}
  spellcheck="false"
  autocapitalize="off"
  {rows}
  bind:this={element}
  bind:value
  onkeydown={(event) => {
    if (isComposing(event)) return;
    onkeydown?.(event);
    if (event.key === 'Enter' && !event.shiftKey && onenter) {
      event.preventDefault();
      onenter();
    }
  }}
  {...rest}></textarea>

<style>
  textarea {
    display: block;
    width: 100%;
    margin: 0;
    padding: 5px 8px;
    resize: none;
  }
</style>
