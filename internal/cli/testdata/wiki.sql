-- The test wiki's first page is closed to Admin by a partial block, and a filter warns Admin about the page Filtered.
INSERT INTO ipblocks (ipb_id, ipb_address, ipb_user, ipb_by_actor, ipb_reason_id, ipb_timestamp, ipb_expiry, ipb_range_start, ipb_range_end, ipb_sitewide, ipb_enable_autoblock)
  VALUES (1, 'Admin', 1, 1, 1, '20200101000000', 'infinity', '', '', 0, 0);
INSERT INTO ipblocks_restrictions (ir_ipb_id, ir_type, ir_value) VALUES (1, 1, 1);
INSERT INTO abuse_filter (af_id, af_pattern, af_user, af_user_text, af_timestamp, af_public_comments, af_actions, af_group)
  VALUES (7, 'page_title == "Filtered" & user_name == "Admin"', 1, 'Admin', '20200101000000', 'Changing figures', 'warn', 'default');
INSERT INTO abuse_filter_action (afa_filter, afa_consequence, afa_parameters) VALUES (7, 'warn', 'abusefilter-warning');
