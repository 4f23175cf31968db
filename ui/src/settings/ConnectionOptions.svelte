<script lang="ts">
  import type { Connection, Prices } from '../api/types';
  import { t } from '../app';
  import { Field, Input, Section, TextArea } from '../kit';

  let { connection = $bindable() }: { connection: Connection } = $props();

  const priceLabels = $derived<[keyof Prices, string][]>([
    ['input', t('输入价格', 'Input price')],
    ['cachedInput', t('缓存输入价格', 'Cached input price')],
    ['output', t('输出价格', 'Output price')],
  ]);

  function setPrice(kind: keyof Prices, price: number | null) {
    const prices = { input: null, cachedInput: null, output: null, ...connection.prices, [kind]: price };
    connection.prices = Object.values(prices).some((value) => value !== null) ? prices : null;
  }

  const whole = (value: number | null, scale = 1) => (value && value > 0 ? Math.ceil(value * scale) : null);
</script>

<Section
  title={t('价格、限制与附加字段', 'Prices, limits and extra fields')}
  open={false}
  data-testid="connection-options"
>
  <div class="options">
    {#each priceLabels as [kind, label] (kind)}
      <Field {label} hint={t('每百万 token', 'Per million tokens')}>
        <Input
          type="number"
          min="0"
          step="any"
          bind:value={() => connection.prices?.[kind] ?? null, (price: number | null) => setPrice(kind, price)}
          data-testid="price-{kind}"
        />
      </Field>
    {/each}
    <Field label={t('最多输出 token', 'Most output tokens')}>
      <Input
        type="number"
        min="1"
        bind:value={() => connection.maxTokens, (tokens: number | null) => (connection.maxTokens = whole(tokens))}
      />
    </Field>
    <Field label={t('无响应超时（秒）', 'Idle time-out, seconds')}>
      <Input
        type="number"
        min="1"
        placeholder="120"
        bind:value={
          () => connection.idleTimeoutMs && connection.idleTimeoutMs / 1000,
          (seconds: number | null) => (connection.idleTimeoutMs = whole(seconds, 1000))
        }
      />
    </Field>
    <div class="wide">
      <Field
        label={t('附加请求字段（JSON）', 'Extra request fields (JSON)')}
        hint={t('覆盖到每个请求上；值为 null 则删除该字段', 'Laid over every request; null removes a field')}
      >
        <TextArea mono rows={2} bind:value={connection.extraBody} placeholder={'{"seed": 7, "top_p": null}'} />
      </Field>
    </div>
  </div>
</Section>

<style>
  .options {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 10px 12px;
    padding-top: 10px;
  }
  .wide {
    grid-column: 1 / -1;
  }
</style>
