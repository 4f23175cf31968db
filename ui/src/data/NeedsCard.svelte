<!-- All that a file still lacks, said once when it is opened, so that the first turn need not stop for each. -->
<script lang="ts">
  import { ChevronRight, X } from 'lucide';
  import { layout, remembered, runAction, t, workspace } from '../app';
  import { Button, Icon } from '../kit';
  import { needs } from './needs.svelte';
  import SkipSwitch from './SkipSwitch.svelte';
  import { byKind, KINDS, nameOf } from './words';

  const dismissed = $derived(remembered(`needs.dismissed.${workspace.current?.path}`, false));
  /** Once nothing is missing it stays away, and does not come back over a half-typed query. */
  let isDone = $state(false);
  const isWanted = $derived(!dismissed.value && !isDone && layout.name === 'write');

  $effect(() => {
    if (isWanted && layout.isVisible('prompt')) needs.follow();
  });

  $effect(() => {
    if (needs.isLoaded && needs.missing.length === 0) isDone = true;
  });
</script>

{#if isWanted && needs.missing.length > 0}
  <section data-testid="needs-card">
    <header class="row">
      <h2 class="grow">{t('要运行这个文件，还需要', 'To run, this file still needs')}</h2>
      <Button
        small
        icon={X}
        title={t('关闭；这份清单也在「数据」里', 'Dismiss. The list is in Data too')}
        onclick={() => (dismissed.value = true)}
      />
    </header>
    {#each byKind(needs.missing) as { kind, members } (kind)}
      <button
        class="row need"
        data-kind={kind}
        onclick={() => (kind === 'model' ? runAction('settings.connect') : members[0] && needs.show(members[0]))}
      >
        <Icon icon={KINDS[kind].icon} color={KINDS[kind].color} size={13} />
        <span class="kind">
          {KINDS[kind].title()}{#if members.length > 1}<small class="muted">{members.length}</small>{/if}
        </span>
        <span class="grow ellipsis muted">
          {kind === 'model' ? t('连接模型…', 'Connect a model…') : members.map(nameOf).join(', ')}
        </span>
        <Icon icon={ChevronRight} size={13} color="var(--text-faint)" />
      </button>
    {/each}
    <footer><SkipSwitch /></footer>
  </section>
{/if}

<style>
  section {
    flex: none;
    padding: 6px 6px 8px;
    border-bottom: 1px solid var(--border);
    background: var(--bg-panel);
  }
  h2 {
    margin: 0 6px;
    font-size: 13px;
    font-weight: 600;
  }
  header {
    height: 26px;
  }
  .need {
    width: 100%;
    height: 24px;
    padding: 0 5px 0 6px;
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }
  .need:hover {
    background: var(--bg-hover);
  }
  .kind {
    flex: none;
    min-width: 88px;
  }
  small {
    margin-left: 5px;
    font-size: inherit;
  }
  footer {
    padding: 5px 6px 0;
  }
</style>
