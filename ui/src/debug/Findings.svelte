<!-- What was lost comes first and in full. What only the library would do is grouped by difference. -->
<script lang="ts">
  import { GitCompareArrows, TriangleAlert } from 'lucide';
  import type { FindingView } from '../api/types';
  import { ActionButton, profileName, say, t } from '../app';
  import { chat } from '../chat';
  import { editor } from '../editor';
  import { Icon, Section } from '../kit';

  interface Props {
    findings: FindingView[];
    part?: 'losses' | 'differences' | 'both';
    /** Whether what the library would do is unfolded. */
    open?: boolean;
    /** They are not those of the current run. */
    live?: boolean;
  }

  let { findings, part = 'both', open = $bindable(false), live = false }: Props = $props();
  /** More are folded, or they would push the live prompt out of view. */
  const MOST_ABOVE_PROMPT = 2;
  const differences = $derived(part === 'losses' ? [] : findings.filter(({ hypothetical }) => hypothetical));
  const losses = $derived(part === 'differences' ? [] : findings.filter(({ hypothetical }) => !hypothetical));
  const topics = $derived([...new Set(differences.map(({ difference }) => difference?.name))]);

  function go({ event, loc }: FindingView) {
    if (!live && event !== chat.selected) chat.select(event);
    if (loc) void editor.reveal(loc, { focus: live });
  }

  const explain = ({ difference }: FindingView) =>
    difference
      ? `${say(difference.topic)}\n${profileName('reference')}: ${say(difference.reference)}\n${profileName('emp-script-ai')}: ${say(difference.library)}`
      : undefined;
</script>

{#snippet line(finding: FindingView)}
  <button class="finding" title={explain(finding)} data-finding={finding.code} onclick={() => go(finding)}>
    {#if !finding.hypothetical}<span class="mark">
        <Icon icon={TriangleAlert} size={13} color="var(--warning)" />
      </span>{/if}
    <span class="grow">{say(finding.message)}{finding.count > 1 ? ` ×${finding.count}` : ''}</span>
  </button>
{/snippet}

{#if live && losses.length > MOST_ABOVE_PROMPT}
  <Section title={t(`${losses.length} 条警告`, `${losses.length} findings`)} open={false} data-section="findings">
    {#each losses as finding (finding)}{@render line(finding)}{/each}
  </Section>
{:else}
  {#each losses as finding (finding)}{@render line(finding)}{/each}
{/if}
{#if differences.length > 0}
  <Section
    title={t(`线上会有不同（${differences.length}）`, `The library would differ (${differences.length})`)}
    bind:open
    data-section="differences"
  >
    {#snippet actions()}
      {#if !live}<ActionButton id="runs.compareProfiles" small label={t('对比', 'Compare')} />{/if}
    {/snippet}
    {#each topics as name (name)}
      {const group = $derived(differences.filter(({ difference }) => difference?.name === name))}
      <div class="topic">
        <span class="name muted">
          <span class="mark"><Icon icon={GitCompareArrows} size={12} /></span>
          {group[0]?.difference ? say(group[0].difference.topic) : ''}
        </span>
        <div class="grow">
          {#each group as finding (finding)}{@render line(finding)}{/each}
        </div>
      </div>
    {/each}
  </Section>
{/if}

<style>
  .finding {
    display: flex;
    gap: 6px;
    width: 100%;
    padding: 2px 10px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
  .finding:hover {
    background: var(--bg-hover);
  }
  .mark {
    display: flex;
    padding-top: 2px;
  }
  .topic {
    display: flex;
    align-items: flex-start;
  }
  .name {
    display: flex;
    flex: none;
    gap: 4px;
    width: 124px;
    padding: 2px 0 2px 10px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
