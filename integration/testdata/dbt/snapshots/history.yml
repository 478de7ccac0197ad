snapshots:
  - name: by_time
    relation: ref('orders')
    config: {unique_key: id, strategy: timestamp, updated_at: changed_at, file_format: orc, tbl_properties: {transactional: "true"}}
  - name: by_check
    relation: ref('orders')
    config: {unique_key: id, strategy: check, check_cols: [status], file_format: orc, tbl_properties: {transactional: "true"}}
