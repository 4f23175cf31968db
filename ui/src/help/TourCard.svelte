<!-- Not modal: the user tries each thing while it is on show. -->
<script lang="ts">
  import { X } from 'lucide';
  import { t, workspace } from '../app';
  import { Button } from '../kit';
  import { tour } from './tour.svelte';

  const at = $derived(tour.at ?? -1);
  const stop = $derived(tour.stops[at]);
  const end = () => (tour.at = null);

  $effect(() => {
    if (!workspace.current) end();
  });
</script>

{#if stop}
  <aside
    aria-label={t('功能导览', 'Tour')}
    aria-live="polite"
    data-testid="tour"
    {@attach (card) => card.querySelector<HTMLElement>('[data-testid=tour-next]')?.focus()}
  >
    <header class="row">
      <h2 class="grow">{stop.title}</h2>
      <Button small icon={X} title={t('结束导览', 'End the tour')} onclick={end} />
    </header>
    <p>{stop.text}</p>
    <footer class="row">
      <span class="grow muted">{at + 1} / {tour.stops.length}</span>
      {#if at > 0}<Button onclick={() => tour.go(at - 1)}>{t('上一步', 'Back')}</Button>{/if}
      <Button variant="primary" data-testid="tour-next" onclick={() => tour.go(at + 1)}>
        {at + 1 < tour.stops.length ? t('下一步', 'Next') : t('完成', 'Done')}
      </Button>
    </footer>
  </aside>
{/if}

<style>
  aside {
    position: fixed;
    bottom: 44px;
    left: calc(46% - 210px);
    width: 420px;
    padding: 10px 10px 12px 16px;
    border: 1px solid var(--accent);
    border-radius: 10px;
    background: var(--bg-raised);
    box-shadow: var(--shadow);
  }
  h2 {
    margin: 0;
    font-size: 14px;
    font-weight: 600;
  }
  p {
    margin: 4px 6px 10px 0;
  }
  footer {
    margin-right: 4px;
  }
</style>
