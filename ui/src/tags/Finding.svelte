<script lang="ts">
  import { CircleCheck, CircleMinus, CircleX, TriangleAlert } from 'lucide';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { ReplyCheckStatus } from '../api/types';
  import { Icon } from '../kit';

  type Props = HTMLButtonAttributes & { status: ReplyCheckStatus | 'warning'; nested?: boolean };

  const { status, nested, children, ...rest }: Props = $props();
  const LOOKS = {
    passed: { icon: CircleCheck, color: 'var(--success)' },
    skipped: { icon: CircleMinus, color: 'var(--text-faint)' },
    failed: { icon: CircleX, color: 'var(--danger)' },
    warning: { icon: TriangleAlert, color: 'var(--warning)' },
  };
</script>

<button type="button" class={{ nested }} data-status={status} {...rest}>
  {#if !nested}<span class="icon"><Icon {...LOOKS[status]} size={14} /></span>{/if}
  <span style:color={nested && status === 'failed' ? 'var(--danger)' : undefined}>{@render children?.()}</span>
</button>

<style>
  button {
    display: flex;
    flex: none;
    gap: 6px;
    width: 100%;
    padding: 3px 10px;
    line-height: 18px;
    text-align: left;
    overflow-wrap: anywhere;
  }

  button:hover {
    background: var(--bg-hover);
  }

  .nested {
    padding-left: 30px;
    color: var(--text-muted);
  }

  .icon {
    display: flex;
    align-items: center;
    height: 18px;
  }
</style>
