<script lang="ts">
  import { ActionButton } from '../app';
</script>

<ActionButton id="preview.present" label />
