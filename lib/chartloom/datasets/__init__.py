"""Questions about charts, from public benchmarks and from manifests: loading, labelling, sampling and exclusion."""
