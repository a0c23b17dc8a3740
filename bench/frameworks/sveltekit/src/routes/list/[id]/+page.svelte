<script lang="ts">
  import View from "$lib/View.svelte";
  import type { PageProps } from "./$types";

  let { data }: PageProps = $props();
</script>

<View page={data} />
