<script lang="ts" module>
  import type { Variant } from './Button.svelte';

  export interface Question<Value> {
    title: string;
    message?: string;
    /** Cancel is added in front of these. */
    choices: { value: Value; label: string; variant?: Variant }[];
  }
</script>

<script lang="ts">
  import { t } from '../app/appearance.svelte';
  import Button from './Button.svelte';
  import Dialog from './Dialog.svelte';

  const { title, message, choices, close }: Question<unknown> & { close: (value?: unknown) => void } = $props();
  const cancel = $derived(t('取消', 'Cancel'));
</script>

<Dialog {title} onclose={close}>
  {#if message}<p class="muted">{message}</p>{/if}
  {#snippet footer()}
    {#if !choices.some(({ label }) => label === cancel)}<Button onclick={() => close()}>{cancel}</Button>{/if}
    {#each choices as { value, label, variant } (label)}
      <Button {variant} data-choice={String(value)} onclick={() => close(value)}>{label}</Button>
    {/each}
  {/snippet}
</Dialog>

<style>
  p {
    white-space: pre-line;
  }
</style>
