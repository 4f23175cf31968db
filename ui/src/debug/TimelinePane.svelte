<script lang="ts">
  import { ListTree } from 'lucide';
  import { layout, t } from '../app';
  import { chat, MessageBox } from '../chat';
  import { EmptyState, Split } from '../kit';
  import DetailsView from './DetailsView.svelte';
  import Timeline from './Timeline.svelte';
</script>

<Split id="debug.details" initial={Math.round(innerWidth * 0.42)} min={280} hide={chat.runId ? null : 'second'}>
  {#snippet first()}
    {#if chat.runId}
      <Timeline />
    {:else}
      <EmptyState
        icon={ListTree}
        title={t('发送一条消息，看这一轮的每一步', 'Send a message to see each step of its turn')}
        hint={t(
          '点击行号旁边设置断点，或按「调试」从第一步开始。',
          'Click beside a line number to set a breakpoint, or press Debug to start at the first step.',
        )}
      />
    {/if}
    {#if !layout.isVisible('preview')}<MessageBox />{/if}
  {/snippet}
  {#snippet second()}<DetailsView />{/snippet}
</Split>
