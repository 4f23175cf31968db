<script lang="ts">
  import { t } from '../app/appearance.svelte';

  const { size = 13 }: { size?: number } = $props();
</script>

<span role="progressbar" aria-label={t('正在处理', 'Working')} style:width="{size}px" style:height="{size}px"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    border: 2px solid var(--accent-soft);
    border-top-color: var(--accent);
    border-radius: 50%;
    animation: turn 0.9s steps(12) infinite;
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
