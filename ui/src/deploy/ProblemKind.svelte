<script lang="ts">
  import { Check, CircleAlert, Copy, Lightbulb, TriangleAlert, WandSparkles } from 'lucide';
  import { declareRequest } from '../api/deploy';
  import type { Consequence, DeployKind, DeployProblem } from '../api/types';
  import { copyText, say, t } from '../app';
  import { select } from '../editor/api';
  import { Button, Icon } from '../kit';
  import { remedy, remedyKind, saveAsUtf8 } from './remedies';

  const { kind, consequence }: { kind: DeployKind; consequence: Consequence } = $props();

  const STYLES = {
    error: { icon: CircleAlert, color: 'var(--danger)' },
    warning: { icon: TriangleAlert, color: 'var(--warning)' },
    hint: { icon: Lightbulb, color: 'var(--blue)' },
  };

  const repeats = (problem: DeployProblem, index: number) => kind.shown[index - 1]?.message.en === problem.message.en;
</script>

<article data-rule={kind.rule}>
  {#each kind.shown as problem, index (index)}
    {#if !repeats(problem, index)}
      <p><span class="icon"><Icon {...STYLES[problem.severity]} /></span>{say(problem.message)}</p>
    {/if}
    <div class="line">
      <button class="link place" onclick={() => select(problem.file, problem)}>{problem.file}:{problem.line}</button>
      {#if index === 0}<span class="rule">{kind.rule}</span>{/if}
      {#each problem.fixes as title (title.en)}
        <button class="link" data-testid="remedy" onclick={() => remedy(problem, kind.rule, title)}>
          <Icon icon={WandSparkles} size={12} />{say(title)}
        </button>
      {/each}
      {#if kind.rule === 'file-encoding'}
        <button class="link" data-testid="remedy" onclick={() => saveAsUtf8(problem.file)}>
          <Icon icon={WandSparkles} size={12} />{t('保存为不带 BOM 的 UTF-8', 'Save as UTF-8 without a BOM')}
        </button>
      {/if}
    </div>
    {#if problem.request}
      {const { instruction, address, request } = $derived(problem.request)}
      <div class="request">
        <span>{say(instruction)}</span>
        <code>{address}</code>
        <div class="row">
          <Button small icon={Copy} onclick={() => copyText(address)}>{t('复制', 'Copy')}</Button>
          <Button small icon={Check} data-testid="declare-request" onclick={() => declareRequest(request)}>
            {t('页面已经这样请求', 'Our page sends this')}
          </Button>
        </div>
      </div>
    {/if}
  {/each}
  <div class="line">
    {#if kind.fixable > 1}
      <Button small icon={WandSparkles} data-testid="remedy-all" onclick={() => remedyKind(kind, consequence)}>
        {t(`全部修复（${kind.fixable} 处）`, `Fix all ${kind.fixable}`)}
      </Button>
    {/if}
    {#if kind.omitted > 0}
      <span class="muted">{t(`另有 ${kind.omitted} 处未列出。`, `${kind.omitted} more are not listed.`)}</span>
    {/if}
  </div>
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    gap: 3px;
    margin: 0 10px 8px;
    padding: 8px 10px 6px 30px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }
  p {
    position: relative;
    margin: 0;
  }
  p:not(:first-child) {
    margin-top: 6px;
  }
  .icon {
    position: absolute;
    top: 2px;
    left: -21px;
    display: flex;
  }
  .line {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 10px;
    font-size: var(--text-sm);
  }
  .link {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    color: var(--accent);
    text-align: start;
  }
  .link:hover {
    text-decoration: underline;
  }
  .place {
    color: var(--text-muted);
  }
  .request {
    display: flex;
    flex-direction: column;
    gap: 5px;
    padding: 6px 8px;
    border-radius: var(--radius);
    background: var(--bg-panel);
    font-size: var(--text-sm);
  }
  .rule {
    color: var(--text-faint);
  }
</style>
