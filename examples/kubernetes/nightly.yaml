# A nightly crawl into S3. Before you apply it, push the image, name your site and bucket, and store the login:
#   kubectl create secret generic yoink-s3 --from-literal=AWS_ACCESS_KEY_ID=... --from-literal=AWS_SECRET_ACCESS_KEY=... \
#     --from-literal=AWS_REGION=us-east-1    # and AWS_ENDPOINT_URL, for a store that is not Amazon's
apiVersion: v1
kind: ConfigMap
metadata:
  name: yoink-job
data:
  job.yaml: |
    targets: [https://example.com/]
    max-pages: 0
    max-time: 4h
    resume: true
    metrics-addr: ":9090"
    log-format: json
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: yoink-nightly
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A pod that replaces a lost one has the same job name, and so resumes its checkpoint.
      backoffLimit: 4
      podReplacementPolicy: Failed
      podFailurePolicy:
        rules:
          # Exit status 2 is a mistake in the job, which another try would not mend.
          - action: FailJob
            onExitCodes: {operator: In, values: [2]}
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9090"
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          # Time for the last uploads after SIGTERM.
          terminationGracePeriodSeconds: 120
          containers:
            - name: crawl
              image: registry.example.com/yoink-browser:latest
              args: [crawl, --config, /etc/yoink/job.yaml]
              env:
                - name: RUN
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
                - {name: YOINK_CHECKPOINT, value: "s3://crawls/$(RUN)/job.db"}
                - {name: YOINK_OUTPUT, value: "s3://crawls/$(RUN)/pages.jsonl"}
              envFrom:
                - secretRef: {name: yoink-s3}
              ports:
                - {name: metrics, containerPort: 9090}
              readinessProbe:
                httpGet: {path: /healthz, port: metrics}
                timeoutSeconds: 3
              resources:
                requests: {cpu: "2", memory: 2Gi, ephemeral-storage: 10Gi}
                limits: {memory: 4Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                # RuntimeDefault denies the user namespaces of Chromium's sandbox.
                # For a filter that allows them, put docker/seccomp.json on the nodes, and name it with type Localhost.
                seccompProfile: {type: Unconfined}
              volumeMounts:
                - {name: job, mountPath: /etc/yoink, readOnly: true}
                - {name: scratch, mountPath: /tmp}
          volumes:
            - name: job
              configMap: {name: yoink-job}
            - name: scratch
              emptyDir: {}
