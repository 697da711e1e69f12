{{ numbers_in(ref('int_texts'), 'text_id') }}
