<script lang="ts" module>
  export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger' | 'standIn';

  const TOKENS: Partial<Record<Tone, string>> = { neutral: 'gray', standIn: 'purple' };

  export const colorOf = (tone: Tone) => `var(--${TOKENS[tone] ?? tone})`;
  export const softColorOf = (tone: Tone) => `var(--${TOKENS[tone] ?? tone}-soft)`;
</script>

<script lang="ts">
  import type { HTMLAttributes } from 'svelte/elements';

  const { tone = 'neutral', children, ...rest }: HTMLAttributes<HTMLSpanElement> & { tone?: Tone } = $props();
</script>

<span class="badge" style:color={colorOf(tone)} {...rest}>
  {@render children?.()}
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 3px;
    height: 17px;
    padding: 0 5px;
    border-radius: 4px;
    /* Opaque, or a selected row's tint would add to it. */
    background: color-mix(in srgb, currentColor var(--tint), var(--bg));
    font: 500 11px/1 var(--font-ui);
    white-space: nowrap;
  }
</style>
