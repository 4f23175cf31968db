<!-- A dialog that stays open, with the reason, if what it submits is refused. -->
<script lang="ts" module>
  export interface Submission {
    id: string;
    label: string;
    run: () => Promise<unknown>;
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';
  import { describe, isComposing, t } from '../app';
  import { Banner, Button, Dialog } from '../kit';

  interface Props {
    title: string;
    /** The last is the primary one. */
    submissions: Submission[];
    width?: number;
    close: () => void;
    children: Snippet;
  }

  const { title, submissions, width = 480, close, children }: Props = $props();
  let error = $state<string | null>(null);
  let isWorking = $state(false);

  async function submit(submission?: Submission) {
    if (isWorking) return;
    isWorking = true;
    try {
      await submission?.run();
      close();
    } catch (cause) {
      error = describe(cause);
    }
    isWorking = false;
  }

  function onkeydown(event: KeyboardEvent) {
    const submits = event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement;
    if (event.key === 'Enter' && submits && !isComposing(event)) void submit(submissions.at(-1));
  }
</script>

<Dialog {title} {width} onclose={close} {onkeydown} data-testid="submit-dialog">
  {@render children()}
  {#if error}<Banner tone="danger" data-testid="refusal">{error}</Banner>{/if}
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    {#each submissions as submission, index (submission.id)}
      <Button
        variant={index === submissions.length - 1 ? 'primary' : 'default'}
        disabled={isWorking}
        data-testid={submission.id}
        onclick={() => submit(submission)}
      >
        {submission.label}
      </Button>
    {/each}
  {/snippet}
</Dialog>
