<!-- The parameters that queries use and that have no value yet. Without one, a query is checked with NULL. -->
<script lang="ts">
  import { supplyNeed } from '../api/data';
  import { describe, t } from '../app';
  import { needs } from '../data/needs.svelte';
  import { Field, Input } from '../kit';
  import type { Taking } from './taking.svelte';

  const { taking }: { taking: Taking } = $props();

  /** A field stays once it is filled in. */
  let names = $state<string[]>([]);
  let errors = $state<Record<string, string | null>>({});

  $effect(() => needs.follow());
  $effect(() => {
    for (const { kind, name, uses } of needs.missing) {
      if (kind === 'parameter' && uses.some(({ isSql }) => isSql) && !names.includes(name)) names.push(name);
    }
  });

  async function supply(name: string, value: string) {
    try {
      await supplyNeed('parameter', name, value);
      errors[name] = null;
    } catch (error) {
      errors[name] = describe(error);
    }
  }
</script>

{#if names.length > 0}
  <section>
    <p class="muted">
      {t(
        '给出这些参数的值，查询才能在真实的行上核对。值会保存在 studio.toml 里。',
        'Give these parameters a value, so that their queries are checked on real rows. The values are kept in studio.toml.',
      )}
    </p>
    <div>
      {#each names as name (name)}
        <Field label="@{name}" error={errors[name]}>
          <Input
            mono
            placeholder="NULL"
            data-parameter={name}
            onchange={({ currentTarget: { value } }) => taking.prepare(() => supply(name, value))}
          />
        </Field>
      {/each}
    </div>
  </section>
{/if}

<style>
  section {
    flex: none;
    max-height: 150px;
    padding: 10px 18px 12px;
    overflow: auto;
    border-top: 1px solid var(--border);
  }
  p {
    margin: 0 0 6px;
    font-size: var(--text-sm);
  }
  div {
    display: grid;
    grid-template-columns: repeat(5, 1fr);
    gap: 8px 12px;
  }
</style>
