apiVersion: apps/v1
kind: Deployment
metadata:
  name: awen-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: awen-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: awen-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: awen
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args: [awen-worker]
          env:
            - name: AWEN_REDIS_URL
              valueFrom: {secretKeyRef: {name: awen, key: redis-url}}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
          # No liveness probe: this fails while Redis is away, which a restart would not mend.
          readinessProbe:
            exec: {command: [entrypoint.sh, python, -c, "import os, redis; redis.from_url(os.environ['AWEN_REDIS_URL']).ping()"]}
            periodSeconds: 30
            timeoutSeconds: 10
