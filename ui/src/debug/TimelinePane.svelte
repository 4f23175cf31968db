<script lang="ts">
  import { ListTree } from 'lucide';
  import { t } from '../app';
  import { chat } from '../chat';
  import { EmptyState } from '../kit';
  import Timeline from './Timeline.svelte';
</script>

{#if chat.runId}
  <Timeline />
{:else}
  <EmptyState
    icon={ListTree}
    title={t('发送一条消息，看这一轮的每一步', 'Send a message to see each step of its turn')}
    hint={t(
      '点击行号旁边设置断点，或按「单步」从第一步开始。',
      'Click beside a line number to set a breakpoint, or press Step to start at the first step.',
    )}
  />
{/if}
