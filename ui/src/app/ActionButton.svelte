<script lang="ts">
  import Button, { type Variant } from '../kit/Button.svelte';
  import { actionById, isEnabled, tooltipOf } from './actions';

  interface Props {
    id: string;
    /** Text beside the icon: `true` for the action's title. */
    label?: string | boolean;
    variant?: Variant;
    small?: boolean;
    active?: boolean;
  }

  const { id, label = false, variant = 'ghost', small, active }: Props = $props();
  const action = $derived(actionById(id));
  const text = $derived(label === true || (!label && !action.icon) ? action.title() : label);
  let wasClicked = false;

  /** The second half of a double click is not meant for a button that the first half put under the pointer. */
  function onclick({ detail }: MouseEvent) {
    if (detail > 1 && !wasClicked) return;
    wasClicked = true;
    return action.run();
  }
</script>

{#snippet content()}{text}{/snippet}

<Button
  {variant}
  {small}
  {active}
  icon={action.icon}
  title={tooltipOf(action)}
  disabled={!isEnabled(action)}
  data-action={id}
  {onclick}
  children={text ? content : undefined}
/>
