apiVersion: apps/v1
kind: Deployment
metadata:
  name: awen-api
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: awen-api}
  template:
    metadata:
      labels: {app.kubernetes.io/name: awen-api}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: api
          image: awen
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          env:
            - name: AWEN_DATABASE_URL
              valueFrom: {secretKeyRef: {name: awen, key: database-url}}
            - name: AWEN_REDIS_URL
              valueFrom: {secretKeyRef: {name: awen, key: redis-url}}
            - name: AWEN_ADMIN_KEY
              valueFrom: {secretKeyRef: {name: awen, key: admin-key}}
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "1", memory: 1Gi}
          startupProbe:  # Long enough for a migration.
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:  # Not /readyz: a database outage would take every pod out at once.
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            preStop:  # Keeps serving until the Service has stopped sending requests here.
              exec: {command: [sleep, "5"]}
          volumeMounts:
            - {name: uploads, mountPath: /tmp}
      volumes:
        - {name: uploads, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: awen-api
spec:
  selector: {app.kubernetes.io/name: awen-api}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: awen-api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: awen-api}
