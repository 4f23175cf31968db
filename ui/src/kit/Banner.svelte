<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLAttributes } from 'svelte/elements';
  import { colorOf, softColorOf, type Tone } from './Badge.svelte';
  import Icon from './Icon.svelte';
  import { TONE_ICONS } from './tones';

  type Props = HTMLAttributes<HTMLDivElement> & { tone?: Tone; actions?: Snippet };

  const { tone = 'neutral', children, actions, ...rest }: Props = $props();
</script>

<div class="banner" role="status" style:background={softColorOf(tone)} {...rest}>
  <Icon icon={TONE_ICONS[tone]} color={colorOf(tone)} />
  <div class="text">{@render children?.()}</div>
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</div>

<style>
  .banner {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 8px;
    min-height: 32px;
    padding: 5px 10px;
    font-size: var(--text-sm);
  }
  .text {
    flex: 1 1 180px;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
