schema: ../../../schema.graphql
documents: "*.ts"
emitLegacyCommonJSImports: false
generates:
  generated/:
    preset: client
    config: { documentMode: string, enumsAsTypes: true, useTypeImports: true }
