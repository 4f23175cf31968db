<script lang="ts" module>
  export interface TextQuestion {
    title: string;
    label: string;
    value?: string;
    /** The part of the value that typing replaces: all of it unless given. */
    selected?: { from: number; to: number };
    hint?: string;
    /** Runs before the dialog closes; what it throws is shown, and the user can try again. */
    apply?: (text: string) => Promise<unknown>;
  }
</script>

<script lang="ts">
  import { onMount } from 'svelte';
  import { describe, t } from '../app/appearance.svelte';
  import Button from './Button.svelte';
  import Dialog from './Dialog.svelte';
  import Field from './Field.svelte';
  import Input from './Input.svelte';

  const {
    title,
    label,
    value = '',
    selected,
    hint,
    apply,
    close,
  }: TextQuestion & { close: (text?: string) => void } = $props();
  let text = $derived(value);
  let error = $state('');
  let busy = $state(false);
  let input: Input;

  onMount(() => input.focus(selected));

  async function submit() {
    if (busy || !text.trim()) return;
    busy = true;
    try {
      await apply?.(text.trim());
      close(text.trim());
    } catch (caught) {
      error = describe(caught);
    } finally {
      busy = false;
    }
  }
</script>

<Dialog {title} onclose={close} width={420}>
  <Field {label} {hint} {error}><Input bind:this={input} bind:value={text} onenter={submit} /></Field>
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" disabled={busy || !text.trim()} onclick={submit}>{t('确定', 'OK')}</Button>
  {/snippet}
</Dialog>
