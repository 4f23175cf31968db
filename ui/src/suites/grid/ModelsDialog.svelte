<!-- One connection offers all its models, and each wording is tried on those that are ticked. -->
<script lang="ts">
  import { Search } from 'lucide';
  import { SvelteSet } from 'svelte/reactivity';
  import { connectionModels } from '../../api/suites';
  import { describe, say, t } from '../../app';
  import { Banner, Button, Checkbox, Dialog, Field, Input, Select, Spinner } from '../../kit';
  import { openSettings, settings } from '../../settings';

  const { close }: { close: (chosen?: { provider: string; models: string[] }) => unknown } = $props();

  const names = $derived(settings.choices.models.map(([name]) => name));
  let provider = $derived(settings.activeModel ?? names[0] ?? '');
  let filter = $state('');
  const ticked = new SvelteSet<string>();
  const offer = $derived(provider ? connectionModels(provider) : null);

  $effect(() => {
    void provider;
    return () => ticked.clear();
  });

  /** A name that is typed is offered too, since not every provider lists all its models. */
  function listed(own: string, offered: string[]) {
    const typed = filter.trim();
    const fitting = [own, ...offered].filter((model) => model.toLowerCase().includes(typed.toLowerCase()));
    return [...new Set([...fitting, ...ticked, typed])].filter(Boolean);
  }
</script>

<Dialog title={t('在哪些模型上运行', 'Run on these models')} onclose={() => close()} data-testid="models-dialog">
  {#if offer}
    <div class="pair">
      <Field label={t('连接', 'Connection')}>
        <Select bind:value={provider} options={names.map((name) => ({ value: name, label: name }))} />
      </Field>
      <Field label={t('查找或输入模型名', 'Find or type a model')}><Input bind:value={filter} icon={Search} /></Field>
    </div>
    <div class="scroll models">
      {#await offer}
        <Spinner />
      {:then [own, offered, failure]}
        {#if failure}<Banner tone="warning">{say(failure.message)}</Banner>{/if}
        {#each listed(own, offered) as model (model)}
          <Checkbox
            bind:checked={() => ticked.has(model), (on) => ticked[on ? 'add' : 'delete'](model)}
            data-model={model}
          >
            {model}
          </Checkbox>
        {/each}
      {:catch error}
        <Banner tone="danger">{describe(error)}</Banner>
      {/await}
    </div>
    <p class="muted">
      {t(
        '每种写法在每个勾选的模型上各占一列。运行前会先显示估计的调用次数。',
        'Each wording gets a column on each ticked model. You see the estimated calls before any is made.',
      )}
    </p>
  {:else}
    <Banner>
      {t('还没有连接任何模型。', 'No model is connected yet.')}
      {#snippet actions()}
        <Button small onclick={() => openSettings('models', { add: true })}>
          {t('连接模型…', 'Connect a model…')}
        </Button>
      {/snippet}
    </Banner>
  {/if}
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button
      variant="primary"
      disabled={ticked.size === 0}
      data-testid="keep-models"
      onclick={() => close({ provider, models: [...ticked] })}
    >
      {t('添加', 'Add')}
    </Button>
  {/snippet}
</Dialog>

<style>
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }
  .models {
    display: flex;
    flex: 0 0 200px;
    flex-direction: column;
    gap: 6px;
    padding: 8px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  p {
    margin: 0;
  }
</style>
