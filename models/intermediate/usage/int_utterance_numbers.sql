{{ numbers_in(ref('int_utterances'), 'participant_id, step') }}
