# Needs PostgreSQL, Redis and a Secret named awen. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, worker.yaml]
images:
  - name: awen
    newName: registry.example.com/awen
    newTag: 0.1.0
