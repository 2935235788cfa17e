kubeProxyReplacement: true
imagePullSecret: "{{ .spectro.var.registryToken }}"
hubble:
  relay:
    enabled: true
